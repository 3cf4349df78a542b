//! Asks a Vulkan driver what it makes of a kernel. wgpu cannot open a device that is not there, nor ask that.
#![allow(unsafe_code, reason = "it calls Vulkan through its bindings; every object lives until the process ends")]

use std::error::Error;

use ash::{ext, khr, vk};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const BINDINGS: u32 = 8;

pub struct Compiler {
    pub driver: String,
    device: ash::Device,
    executables: khr::pipeline_executable_properties::Device,
    layout: vk::PipelineLayout,
    _library: ash::Entry,
}

pub struct Compiled {
    statistics: Vec<(String, u64)>,
    pub assembly: String,
}

impl Compiled {
    pub fn statistic(&self, name: &str) -> Result<u64> {
        let found = self.statistics.iter().find(|statistic| statistic.0 == name);
        Ok(found.ok_or_else(|| format!("the driver does not report {name}"))?.1)
    }
}

impl Compiler {
    /// With robust buffer access, as wgpu opens it.
    pub fn open() -> Result<Self> {
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
        // SAFETY: Each call gets handles that the calls before it made, and structures that outlive it.
        unsafe {
            let library = ash::Entry::load()?;
            let instance =
                library.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let radeon = instance.enumerate_physical_devices()?.into_iter().find_map(|adapter| {
                let mut driver = vk::PhysicalDeviceDriverProperties::default();
                instance.get_physical_device_properties2(
                    adapter,
                    &mut vk::PhysicalDeviceProperties2::default().push_next(&mut driver),
                );
                let version = driver.driver_info_as_c_str().ok()?.to_string_lossy().into_owned();
                (driver.driver_id == vk::DriverId::MESA_RADV).then_some((adapter, version))
            });
            let (adapter, driver) = radeon.ok_or("Mesa's Radeon driver is missing: install mesa-vulkan-drivers")?;

            let extensions = [ext::robustness2::NAME.as_ptr(), khr::pipeline_executable_properties::NAME.as_ptr()];
            let features = vk::PhysicalDeviceFeatures::default().robust_buffer_access(true);
            let mut robust = vk::PhysicalDeviceRobustness2FeaturesEXT::default().robust_buffer_access2(true);
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let wanted =
                vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
            let device =
                instance.create_device(adapter, &wanted.enabled_features(&features).push_next(&mut robust), None)?;

            let buffer = vk::DescriptorSetLayoutBinding::default().descriptor_type(vk::DescriptorType::STORAGE_BUFFER);
            let buffer = buffer.descriptor_count(1).stage_flags(vk::ShaderStageFlags::COMPUTE);
            let bindings: Vec<_> = (0..BINDINGS).map(|binding| buffer.binding(binding)).collect();
            let sets = [device.create_descriptor_set_layout(
                &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings),
                None,
            )?];
            let layout =
                device.create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&sets), None)?;
            let executables = khr::pipeline_executable_properties::Device::new(&instance, &device);
            Ok(Self { driver, device, executables, layout, _library: library })
        }
    }

    pub fn compile(&self, spirv: &[u32]) -> Result<Compiled> {
        let flags = vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR
            | vk::PipelineCreateFlags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR;
        // SAFETY: As in `open`. All of this driver's statistics are integers.
        unsafe {
            let module = self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(spirv), None)?;
            let stage =
                vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE).module(module);
            let wanted =
                vk::ComputePipelineCreateInfo::default().flags(flags).stage(stage.name(c"main")).layout(self.layout);
            let made = self.device.create_compute_pipelines(vk::PipelineCache::null(), &[wanted], None);
            let executable = vk::PipelineExecutableInfoKHR::default().pipeline(made.map_err(|(_, error)| error)?[0]);
            let statistics = self.executables.get_pipeline_executable_statistics(&executable)?;
            let named =
                statistics.iter().map(|found| Ok((found.name_as_c_str()?.to_str()?.to_string(), found.value.u64)));
            Ok(Compiled { statistics: named.collect::<Result<_>>()?, assembly: self.assembly(&executable)? })
        }
    }

    fn assembly(&self, executable: &vk::PipelineExecutableInfoKHR) -> Result<String> {
        // SAFETY: The first call gives each text's size. The second fills the one that has a buffer of that size.
        unsafe {
            let mut texts = self.executables.get_pipeline_executable_internal_representations(executable)?;
            let mut count = texts.len() as u32;
            let wanted = texts.iter_mut().find(|text| text.name_as_c_str() == Ok(c"Assembly"));
            let wanted = wanted.ok_or("the driver shows no assembly")?;
            let mut bytes = vec![0_u8; wanted.data_size];
            wanted.p_data = bytes.as_mut_ptr().cast();
            let fill = self.executables.fp().get_pipeline_executable_internal_representations_khr;
            fill(self.device.handle(), executable, &mut count, texts.as_mut_ptr()).result()?;
            Ok(String::from_utf8(bytes)?)
        }
    }
}
